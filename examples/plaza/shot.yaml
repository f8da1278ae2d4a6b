# A crowd watches a street race. Run it with: crowdfarm run shot.yaml --out out
# Metres, Y up, degrees. Agents face +Z unless told otherwise.
specVersion: 1
show: demo
sequence: sq010
shot: sq010_0010
frames: 1001-1024
fps: 24
seed: 7

camera:
  resolution: [1280, 720]
  focalLength: 32
  keys:
    - { frame: 1001, position: [-7, 3.6, 12], lookAt: [1, 0.6, -4] }
    - { frame: 1024, position: [-6, 3.6, 12], lookAt: [1.5, 0.6, -4] }

# A piece is a box, or a glTF or OBJ file: { name: tower, asset: ./tower.glb }
set:
  - { name: pavement, box: [200, 0.2, 200], position: [0, -0.1, 0], color: "#a8a196" }
  - { name: road, box: [200, 0.02, 6], position: [0, 0, 2], color: "#55585e" }
  - { name: barrier, box: [200, 0.7, 0.08], position: [0, 0.35, -1.4], color: "#c8503c" }
  - { name: kiosk, box: [5, 3.2, 3], position: [9, 1.6, -9], color: "#3f7370" }
  - { name: hall, box: [34, 13, 12], position: [0, 6.5, -42], color: "#c9b495" }
  - { name: tower, box: [14, 26, 14], position: [32, 13, -42], color: "#a7705a" }
  - { name: arcade, box: [12, 9, 30], position: [46, 4.5, -18], color: "#d6c9b2" }

# Your own: { asset: ./knight.glb, height: 1.8 }. `crowdfarm inspect knight.glb` lists its clips.
characters:
  person: { asset: "builtin:human" }

layers:
  - name: spectators
    solver: stand
    characters: [person]
    clips: { idle: 3, cheer: 2 }
    count: 1500
    area:
      center: [8, 0, -18]
      size: [60, 32]
      exclude: [{ center: [9, -9], size: [6, 4] }]

  # Trajectories from any simulator. Rows may skip frames.
  - name: runners
    solver: particles
    characters: [person]
    clips: [idle, walk, run]
    asset: ./runners.csv
