"""Prints each element of some XML texts as JSON, by its tag and in order: its attributes and its text."""

import json
import sys
from xml.etree import ElementTree

documents = [ElementTree.fromstring(text).iter() for text in sys.argv[1:]]
print(json.dumps([{one.tag: {**one.attrib, "text": one.text} for one in elements} for elements in documents]))
