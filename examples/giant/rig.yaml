# A figure 245 m tall, made of people, walks along +Z from the origin on frame 1001.
# shot.yaml and close.yaml try this file as it is. For a show, publish it and give shots `rig: { name: giant }`:
#
#   crowdfarm rig publish rig.yaml --bless
name: giant
version: 1
description: A walking figure made of writhing people
params:
  count:
    {
      type: integer,
      default: 550000,
      min: 100,
      max: 550000,
      description: "With fewer, each grows to keep the figure full",
    }
  ragdolls: { type: integer, default: 3000, min: 1, description: How many of those nearest the camera collide }
  capsules: { type: boolean, default: false, description: Whether previews show the ragdolls' capsules }
template:
  set:
    # A tenth of a person's pace, at 140 times the size, is 18.2 m a second.
    - name: figure
      asset: "builtin:human"
      visible: false
      scale: 140
      animation: walk
      loop: true
      speed: 0.1
      startFrame: 1001
      keys:
        - { frame: 1, position: [0, 0, -758.333] }
        - { frame: 3401, position: [0, 0, 1820] }
  curves:
    - { name: rising, points: [[0, 0, 0], [0, 245, 0]] }
  characters:
    person:
      asset: "builtin:human"
      recipe: { top: long-sleeves }
  layers:
    - name: body
      solver: pack
      guide: figure
      fill: volume
      count: { $param: count }
      grow: true
      characters: [person]
      clips: { crawl: 2, climb: 3, cheer: 1 }
      speed: [0.9, 1.5]
      roll: 120
      facingJitter: 50
      flow: { curves: rising, noise: 1.5, size: 9 }
      materialTints:
        skin: ["#f2b98c", "#e8a577", "#ffd0a6"]
        hair: ["#3a2414", "#52331c"]
        dark: ["#16110f"]
        white: ["#f4f1ea"]
        shirt: ["#e0301e", "#c42418", "#f04a22"]
        trousers: ["#2553a8", "#1c3f86", "#3a6fc4"]
        shoes: ["#2a2320", "#4a3a2e"]
      moshpit: { nearest: { $param: ragdolls }, showCapsules: { $param: capsules }, set: false }
  # Only the outer two or three bodies can cast a shadow that shows.
  optimize: { cull: { keepNear: 1 } }
