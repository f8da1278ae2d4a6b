# base.yaml has the commands that use this rig.
name: festival
version: 1
description: A thin crowd in everyday clothes waits for the band
params:
  count: { type: integer, default: 120, min: 1, max: 600, description: People in the square }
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
      clips: [idle]
      count: { $param: count }
      area: { center: [0, 1], size: [22, 16] }
      facing: { target: [0, 1, -13] }
      facingJitter: 70
      tint: ["#7d8794", "#8c8273", "#5f6b66", "#b8b2a6"]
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
