# The giant's shoulder and chest, from about 10 m, by a camera that walks with it. It shares its simulation with shot.yaml.
specVersion: 1
show: demo
sequence: sq050
shot: sq050_0020
frames: 1001-1048
rig: { file: ./rig.yaml }

camera:
  resolution: [1280, 720]
  focalLength: 28
  keys:
    - { frame: 1001, position: [20, 195, 19], lookAt: [18, 193, 8] }
    - { frame: 1048, position: [20, 195, 54.6], lookAt: [18, 193, 43.6] }
