# 550,000 people make one walking figure. close.yaml looks at the same simulation up close.
# Run it with: crowdfarm run shot.yaml --out out
# For a quick look, give the rig `params: { count: 2000, ragdolls: 200 }`.
specVersion: 1
show: demo
sequence: sq050
shot: sq050_0010
frames: 1001-1048
rig: { file: ./rig.yaml }

camera:
  resolution: [1280, 720]
  focalLength: 35
  keys:
    - { frame: 1001, position: [250, 90, 430], lookAt: [0, 122, 0] }
    - { frame: 1048, position: [235, 86, 450], lookAt: [0, 122, 34] }

set:
  - { name: ground, box: [20000, 2, 20000], position: [0, -1.6, 0], color: "#8d8f76" }
  - { name: tower, box: [34, 130, 34], position: [-150, 65, -90], color: "#9aa6b0" }
  - { name: offices, box: [60, 84, 36], position: [-235, 42, 10], color: "#c9b79c" }
  - { name: flats, box: [40, 58, 70], position: [-130, 29, 110], color: "#b0705a" }
  - { name: hotel, box: [36, 104, 44], position: [90, 52, -190], color: "#d6cbb8" }
  - { name: depot, box: [70, 30, 60], position: [150, 15, -50], color: "#a9b4b0" }
