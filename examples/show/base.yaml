# A show of 104 small shots on one rig. Each row of shots.csv is laid over this spec. From this folder:
#
#   crowdfarm rig publish festival-1.yaml --bless
#   crowdfarm batch submit shots.csv --base base.yaml
#   crowdfarm rig publish festival-2.yaml
#   crowdfarm rig redistribute festival@2 --dry-run
#   crowdfarm rig redistribute festival@2 --out review
#
# review/contact-sheet.png then shows each shot before and after. Going back runs no job:
#
#   crowdfarm rig redistribute festival@1
show: fair
rig: { name: festival }
camera: { resolution: [384, 216] }
preview: { frames: 1001 }

set:
  - { name: ground, box: [400, 0.2, 400], position: [0, -0.1, 0], color: "#b5aa98" }
  - { name: stage, box: [12, 1.2, 5], position: [0, 0.6, -13], color: "#6b4a3a" }
  - { name: backdrop, box: [12, 5, 0.3], position: [0, 3.7, -15.4], color: "#2f6f73" }
  - { name: hall, box: [26, 12, 10], position: [0, 6, -27], color: "#d9c4a0" }
  - { name: tower, box: [7, 22, 7], position: [-19, 11, -24], color: "#b0705a" }
  - { name: inn, box: [12, 8, 9], position: [21, 4, -22], color: "#c98f5e" }
  - { name: west, box: [8, 7, 22], position: [-28, 3.5, -4], color: "#d6cbb8" }
  - { name: east, box: [8, 9, 18], position: [28, 4.5, -3], color: "#a9b4b0" }
  - { name: south, box: [60, 8, 8], position: [0, 4, 48], color: "#c7a58a" }
  - { name: stall, box: [3, 2.4, 2], position: [-13, 1.2, 6], color: "#c8503c" }
  - { name: cart, box: [2, 2.2, 3], position: [13.5, 1.1, 12], color: "#e0b040" }
