"""Prints each element of an XML text as JSON, by its tag and in order: its attributes and its text."""

import json
import sys
from xml.etree import ElementTree

elements = ElementTree.fromstring(sys.argv[1]).iter()
print(json.dumps({element.tag: {**element.attrib, "text": element.text} for element in elements}))
