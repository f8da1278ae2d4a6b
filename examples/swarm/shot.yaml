# 6,000 crawlers flood a street, climb a creature and tie it down. Run it with: crowdfarm run shot.yaml --out out
# The creature stands on the origin and faces +Z, down the street. scripts/examples/swarm writes the models.
specVersion: 1
show: demo
sequence: sq040
shot: sq040_0010
frames: 1001-1024
seed: 3

camera:
  resolution: [1280, 720]
  focalLength: 18
  shutter: [0, 0] # Remove this for motion blur.
  keys:
    - { frame: 1001, position: [-11, 8, 50], lookAt: [2, 14.9, 0], roll: 2 }
    - { frame: 1024, position: [-10.5, 8, 48.5], lookAt: [2, 15.5, 0], roll: 2 }

set:
  - { name: street, asset: ./street.glb }
  - { name: creature, asset: ./creature.glb, loop: true, startFrame: 1001 }
  # Rigged to the creature's joints, so that its tip goes with the forearm.
  - { name: tower, asset: ./tower.glb, loop: true, startFrame: 1001, visible: false }

# Drawn on the creature as it stands on frame 1001.
curves:
  - { name: leftLeg, points: [[8, 1, 5], [7, 8, 6], [4, 14, 4], [5, 19, 3], [4, 25, 6], [1, 29, 2]] }
  - { name: rightLeg, points: [[-8, 1, 5], [-7, 8, 6], [-5, 14, 3], [-5, 22, 4], [-6, 28, 3], [-11, 25, 5]] }
  - { name: leftArm, points: [[13, 21, 11], [11, 22, 4], [6, 28, 3], [0, 29, 0]] }
  - { name: tail, points: [[5, 11, -28], [1, 10, -17], [0, 17, -6], [0, 27, -2]] }
  - { name: spiral, points: [[9, 0, 28], [12, 4, 25], [14, 10, 21], [14, 16, 16], [13, 20, 10]] }

characters:
  crawler: { asset: "builtin:crawler" }

# Posing 602 joints is most of the run, so it is done as seldom as may be. Nearly all are in view, and a cull drops few.
optimize: { poseErrorPx: 2, cull: false }

layers:
  - name: flood
    solver: flood
    <<: &crawlers
      characters: [crawler]
      tint: ["#ff5a14", "#f0781e", "#d8300f", "#ffa53a", "#a82410"]
      blend: object
      unroll: rigid
    count: 3500
    tint: ["#d8300f", "#a82410", "#7c1a10", "#5a1612", "#f0601a"] # Darker, so that the tower stands out
    area: { center: [0, 25], size: [48, 44] }
    goal: [0, 0, -150]
    speed: 4
    spacing: 0.9
    surge: 0.8
    simulations: 2
    preRoll: 2

  - name: climbers
    solver: creep
    <<: *crawlers
    count: 1000
    guide: creature
    start:
      - { center: [-7, 4, 1], radius: 6.5 }
      - { center: [7, 3, 1], radius: 6 }
      - { center: [-7, 15, 2], radius: 5 }
      - { center: [-4, 22, 6], radius: 3.5 }
      - { center: [12, 21, 8], radius: 5 }
      - { center: [-12, 25, 7], radius: 4 }
    curves: [leftLeg, rightLeg, leftArm, tail]
    speed: [1.5, 3]
    pull: 0.4
    spacing: 0.8
    shells: 3
    shellGap: 0.3
    preRoll: 1.5
    tasks:
      - { position: [-2, 25, 7], radius: 2, clips: [cut], capacity: 6 }
      - { position: [7, 9, 6], radius: 1.5, clips: [cut, stitch], capacity: 4, hold: [0.5, 1.5] }

  - name: tower
    solver: creep
    <<: *crawlers
    count: 800
    guide: tower
    curves: spiral
    spacing: 0.75
    shells: 3
    shellGap: 0.3
    speed: [1, 2]
    preRoll: 0.25

  - name: strands
    solver: strand
    <<: *crawlers
    count: 700
    strands:
      - from: { guide: creature, position: [-13, 25, 10] }
        to: { guide: street, position: [-25, 36, 4] }
      - from: { guide: creature, position: [-12, 21, 6] }
        to: { guide: street, position: [-25, 14, 20] }
      - from: { guide: creature, position: [-12, 23, 11] }
        to: { guide: creature, position: [11, 21, 10] }
        slack: 0.12
      - count: 2
        from: { guide: creature, center: [-5, 21, 4], radius: 5 }
        to: { guide: street, center: [-17, 0, 18], size: [8, 1, 12] }
      - count: 2
        from: { guide: creature, center: [6, 27, 3], radius: 4 }
        to: { guide: street, center: [25, 33, 10], size: [0.5, 10, 24] }
      - count: 2
        from: { guide: creature, center: [10, 22, 4], radius: 4 }
        to: { guide: street, center: [25, 20, 12], size: [0.5, 10, 20] }
    slack: [0.02, 0.07]
    spacing: 0.7
    radius: 0.1
    ends: { count: 6 }
    bands:
      - { clips: [link], weight: 6 }
      - { clips: [stitch], span: [0, 0.15], radius: 0.35, weight: 3 }
      - { clips: [walk, run], radius: 0.4 }
