# 20,000 people watch a match. Their heads follow the ball, and a wave goes round.
# Run it with: crowdfarm run shot.yaml --out out
specVersion: 1
show: demo
sequence: sq020
shot: sq020_0010
frames: 1001-1096
fps: 24
seed: 3

# For a close shot of the same simulation, take a focalLength of 35, and
#   keys: [{ frame: 1001, position: [-37, 4.2, -34.5], lookAt: [-31.5, 3.4, -42] }]
camera:
  resolution: [1920, 1080]
  focalLength: 22
  keys:
    - { frame: 1001, position: [-92, 44, 50], lookAt: [-6, -6, 0] }
    - { frame: 1096, position: [-89, 43, 54], lookAt: [-6, -6, 0] }

set:
  - name: stands
    bowl: &bowl
      field: [112, 76]
      corner: 14
      tiers:
        - { rows: 20, lift: 1 }
        - { rows: 13, setback: 1.5, lift: 2.2, rise: 0.52 }
  - { name: ground, box: [200, 0.2, 170], position: [0, -0.12, 0], color: "#3d6b32" }
  - { name: pitch, box: [100, 0.02, 64], position: [0, -0.01, 0], color: "#4c8a3c" }
  - { name: north_line, box: [100, 0.02, 0.14], position: [0, 0.005, -32], color: &white "#f0f0ea" }
  - { name: south_line, box: [100, 0.02, 0.14], position: [0, 0.005, 32], color: *white }
  - { name: west_line, box: [0.14, 0.02, 64], position: [-50, 0.005, 0], color: *white }
  - { name: east_line, box: [0.14, 0.02, 64], position: [50, 0.005, 0], color: *white }
  - { name: halfway_line, box: [0.14, 0.02, 64], position: [0, 0.005, 0], color: *white }
  - name: ball
    box: [0.3, 0.3, 0.3]
    color: *white
    keys: &ball
      - { frame: 1001, position: [-34, 0.2, 6] }
      - { frame: 1030, position: [-14, 7, -6] }
      - { frame: 1060, position: [8, 0.2, -18] }
      - { frame: 1096, position: [30, 0.2, -10] }

characters:
  # 240 people, drawn from distributions. Hats and scarves are in their team's colour.
  fan:
    asset: "builtin:human"
    recipe: { matchShirt: [hat, scarf], bag: none }
    cast:
      count: 240
      top: { jersey: 5, t-shirt: 3, hoodie: 2, long-sleeves: 1 }
      coat: { none: 4, jacket: 1 }
      scarf: { none: 5, plain: 2, striped: 2 }

layers:
  - name: fans
    solver: stadium
    characters: [fan]
    bowl: *bowl
    count: 20000
    sections:
      - { name: away, arc: [62, 118], tint: ["#2456b8", "#2456b8", "#f2c81e"], tintShare: 0.85 }
      - { name: home, tint: ["#c4262e", "#c4262e", "#a01c24", "#f4f1ea"], tintShare: 0.7 }
    motion:
      start: seated
      states:
        seated: { clips: { sit: 4, sit_fidget: 3, sit_talk: 2, sit_clap: 1 } }
        cheering: { clips: { cheer: 6, wave: 1, clap: 1 }, hold: [0.7, 1.1], next: seated }
      transitions:
        - { from: seated, to: cheering, clip: stand_up, blend: 0.25 }
        - { from: cheering, to: seated, clip: sit_down, blend: 0.3 }
      cues:
        - { to: cheering, frame: 950, wave: { around: [0, 0, 0], start: 262, speed: -20 }, delay: [0, 6], share: 0.93 }
    modifiers:
      - { type: lookAt, target: *ball, lag: [0, 5], weight: [0.7, 1] }
      - { type: expression, shape: shout, with: [cheer] }
      - { type: expression, shape: smile, with: [clap, wave, sit_clap] }
      - { type: expression, shape: blink, every: 4 }
