# How each category is staged in training renders. An entry overrides `default`.
#
# share          relative number of renders
# outdoors       chance of a sky, with outdoor neighbours
# grounded       chance that it rests on the floor, a table top or water
# elevation_deg  mean and standard deviation of the camera's height angle
# roll_deg       standard deviation of the camera's roll
# distance       range of the camera's distance, in diagonals of the object's box
# frontal        share of views drawn from around the front rather than all round
# loaded         chance that its rider, sitter or dishes are drawn
# faces          a category that often stands just in front of it
default:
  {share: 1, outdoors: 0.05, grounded: 1, elevation_deg: [18, 15], roll_deg: 4, distance: [1, 7], frontal: 0.2,
   loaded: 0.4, faces: null}
categories:
  airplane: {share: 1.3, outdoors: 1, grounded: 0.5, elevation_deg: [0, 17], roll_deg: 10, distance: [1, 10]}
  bench: {share: 0.6, outdoors: 0.7}
  bicycle: {share: 1.5, outdoors: 0.8, elevation_deg: [8, 15], roll_deg: 11, frontal: 0.05, loaded: 0.5}
  boat: {share: 1.2, outdoors: 1, elevation_deg: [4, 10], distance: [1, 10], frontal: 0.05}
  bottle: {share: 0.4, elevation_deg: [10, 16], roll_deg: 6, distance: [1.5, 12]}
  bus: {outdoors: 1, elevation_deg: [0, 6], roll_deg: 2.5, distance: [0.75, 5], frontal: 0.35}
  cabinet: {share: 1.1, frontal: 0.7}
  car: {share: 1.8, outdoors: 0.95, elevation_deg: [6, 9], roll_deg: 3, distance: [0.8, 10], frontal: 0.05}
  chair: {share: 4, outdoors: 0.15, faces: table, loaded: 0.3}
  display: {share: 1, elevation_deg: [7, 13], frontal: 0.6, distance: [1.2, 8]}
  lamp: {share: 0.5, elevation_deg: [8, 15]}
  loudspeaker: {share: 0.3, frontal: 0.6}
  motorbike: {share: 1.5, outdoors: 0.85, elevation_deg: [8, 13], roll_deg: 12, frontal: 0.1, loaded: 0.5}
  sofa: {share: 1.6, elevation_deg: [14, 12], frontal: 0.6, distance: [0.75, 4], faces: table}
  table: {share: 2, outdoors: 0.1, elevation_deg: [20, 13], distance: [0.8, 5], loaded: 0.6}
  telephone: {share: 0.3, grounded: 0.5, elevation_deg: [5, 30], roll_deg: 15, frontal: 0.6}
  train: {outdoors: 1, elevation_deg: [1, 6], roll_deg: 2.5, distance: [0.62, 3], frontal: 0.7, loaded: 0.9}
  clutter: {share: 1.5, outdoors: 0.5, elevation_deg: [10, 15]}
