# base.yaml has the commands that use this rig.
name: festival
version: 2
description: The square fills, and cheers in red and gold
params:
  count: { type: integer, default: 320, min: 1, max: 600, description: People in the square }
  stewards: { type: boolean, default: true, description: Whether stewards stand before the stage }
needs:
  set: { ground: The floor of the square }
template:
  characters:
    person: { asset: "builtin:human" }
  layers:
    - name: audience
      solver: stand
      characters: [person]
      clips: { cheer: 4, idle: 1 }
      count: { $param: count }
      area: { center: [0, 1], size: [22, 16] }
      facing: { target: [0, 1, -13] }
      facingJitter: 15
      tint: ["#e0301e", "#ffc020", "#f06a1e", "#fff4e0"]
      # Every shot cuts into the same simulation.
      time: { range: 1001-1006 }
    - name: stewards
      enabled: { $param: stewards }
      solver: stand
      characters: [person]
      clips: [idle]
      count: 6
      area: { center: [0, -9.5], size: [12, 0.6] }
      tint: ["#d8f020"]
      time: { range: 1001-1006 }
  optimize: { poseErrorPx: 2 }
