# One entry for each category.
#
# size_m       typical extent along x (front), y (left) and z (up), mirrors included
# size_spread  standard deviation of the logarithm of each extent
# on_floor     whether the ground plane may give its scale
# labels       what detectors call it, besides its own name
# keypoints    PASCAL3D+'s names where it has the category. As there, `left` is the left of a viewer
#              who faces the object's front, so it lies at -y. Points that PASCAL3D+ names from
#              behind (a car's rear window and trunk, a train's tail) have `left` at +y.
# edges        chains of indices into `keypoints`
version: 1
categories:
  airplane:
    size_m: [30.0, 29.0, 9.0]
    size_spread: [0.7, 0.65, 0.65]
    on_floor: false
    labels: [aeroplane]
    keypoints: [noselanding, left_wing, right_wing, left_elevator, right_elevator, rudder_lower, rudder_upper, tail]
    edges: [[0, 1, 5, 2, 0, 7], [5, 3, 7, 4, 5, 6, 7]]
  bench:
    size_m: [0.6, 1.6, 0.82]
    size_spread: [0.22, 0.2, 0.25]
    on_floor: true
    labels: []
    keypoints: &seat_keypoints [back_upper_left, back_upper_right, seat_upper_left, seat_upper_right, seat_lower_left,
      seat_lower_right, leg_upper_left, leg_upper_right, leg_lower_left, leg_lower_right]
    edges: &seat_edges [[2, 0, 1, 3], [2, 3, 5, 4, 2], [2, 6], [3, 7], [4, 8], [5, 9]]
  bicycle:
    size_m: [1.75, 0.56, 1.04]
    size_spread: [0.08, 0.2, 0.09]
    on_floor: true
    labels: [bike]
    keypoints: [head_center, left_handle, right_handle, seat_front, seat_back, left_pedal_center, right_pedal_center,
      left_front_wheel, right_front_wheel, left_back_wheel, right_back_wheel]
    edges: [[1, 0, 2], [0, 3, 4], [0, 7, 8, 0], [4, 9, 10, 4], [0, 5, 9], [0, 6, 10], [3, 5, 6, 3]]
  boat:
    size_m: [8.0, 2.7, 3.0]
    size_spread: [0.8, 0.65, 0.9]
    on_floor: false
    labels: [ship]
    keypoints: [head, head_down, head_left, head_right, tail_left, tail_right, tail]
    edges: [[0, 2, 4, 5, 3, 0, 1, 6], [2, 1, 3], [4, 6, 5]]
  bottle:
    size_m: [0.075, 0.075, 0.25]
    size_spread: [0.2, 0.2, 0.2]
    on_floor: false
    labels: []
    keypoints: [mouth, body, body_left, body_right, bottom, bottom_left, bottom_right]
    edges: [[0, 1, 4], [0, 2, 5, 4, 6, 3, 0], [2, 1, 3]]
  bus:
    size_m: [11.2, 3.0, 3.25]
    size_spread: [0.2, 0.07, 0.15]
    on_floor: true
    labels: []
    keypoints: [body_front_left_upper, body_front_right_upper, body_back_right_upper, body_back_left_upper,
      body_front_left_lower, body_front_right_lower, body_back_right_lower, body_back_left_lower,
      left_front_wheel, right_front_wheel, right_back_wheel, left_back_wheel]
    edges: [[0, 1, 2, 3, 0], [4, 5, 9, 10, 6, 7, 11, 8, 4], [0, 4], [1, 5], [2, 6], [3, 7]]
  cabinet:
    size_m: [0.47, 0.85, 0.9]
    size_spread: [0.2, 0.45, 0.45]
    on_floor: true
    labels: [dresser, cupboard, wardrobe, nightstand]
    keypoints: &box_keypoints [front_top_left, front_top_right, front_bottom_right, front_bottom_left,
      back_top_left, back_top_right, back_bottom_right, back_bottom_left]
    edges: &box_edges [[0, 1, 2, 3, 0], [4, 5, 6, 7, 4], [0, 4], [1, 5], [2, 6], [3, 7]]
  car:
    size_m: [4.3, 1.98, 1.52]
    size_spread: [0.11, 0.08, 0.1]
    on_floor: true
    labels: []
    keypoints: [upper_left_windshield, upper_right_windshield, upper_left_rearwindow, upper_right_rearwindow,
      left_front_light, right_front_light, left_back_trunk, right_back_trunk,
      left_front_wheel, right_front_wheel, right_back_wheel, left_back_wheel]
    edges: [[0, 1, 2, 3, 0], [0, 4, 5, 1], [2, 6, 7, 3], [4, 8, 11, 7], [5, 9, 10, 6], [8, 9], [10, 11]]
  chair:
    size_m: [0.55, 0.52, 0.88]
    size_spread: [0.18, 0.2, 0.11]
    on_floor: true
    labels: [armchair]
    keypoints: *seat_keypoints
    edges: *seat_edges
  display:
    size_m: [0.2, 0.6, 0.45]
    size_spread: [0.7, 0.4, 0.3]
    on_floor: false
    labels: [tv, tvmonitor, monitor]
    keypoints: *box_keypoints
    edges: *box_edges
  lamp:
    size_m: [0.3, 0.3, 0.65]
    size_spread: [0.35, 0.35, 0.6]
    on_floor: false
    labels: []
    keypoints: [shade_top, shade_front, shade_left, shade_back, shade_right, neck, base, base_left, base_right]
    edges: [[1, 2, 3, 4, 1], [1, 0, 3], [2, 0, 4], [0, 5, 6], [7, 6, 8]]
  loudspeaker:
    size_m: [0.25, 0.22, 0.4]
    size_spread: [0.35, 0.35, 0.6]
    on_floor: false
    labels: [speaker]
    keypoints: *box_keypoints
    edges: *box_edges
  motorbike:
    size_m: [2.05, 0.78, 1.17]
    size_spread: [0.09, 0.15, 0.11]
    on_floor: true
    labels: [motorcycle, scooter]
    keypoints: [head_center, headlight_center, left_handle_center, right_handle_center, front_seat, back_seat,
      left_front_wheel, right_front_wheel, left_back_wheel, right_back_wheel]
    edges: [[2, 0, 3], [1, 0, 4, 5], [1, 6, 7, 1], [5, 8, 9, 5], [6, 8, 4], [7, 9, 4]]
  sofa:
    size_m: [0.92, 1.95, 0.85]
    size_spread: [0.15, 0.22, 0.11]
    on_floor: true
    labels: [couch]
    keypoints: [top_left_corner, top_right_corner, seat_top_left, seat_top_right, seat_bottom_left, seat_bottom_right,
      front_bottom_left, front_bottom_right, left_bottom_back, right_bottom_back]
    edges: [[2, 0, 1, 3], [2, 3, 5, 4, 2], [4, 6, 7, 5], [6, 8, 9, 7], [0, 8], [1, 9]]
  table:
    size_m: [0.8, 1.3, 0.72]
    size_spread: [0.25, 0.35, 0.17]
    on_floor: true
    labels: [dining table, diningtable, desk]
    keypoints: [top_lower_left, top_down, top_lower_right, top_right, top_upper_right, top_up, top_upper_left, top_left,
      leg_lower_left, leg_lower_right, leg_upper_right, leg_upper_left]
    edges: [[0, 1, 2, 3, 4, 5, 6, 7, 0], [0, 8], [2, 9], [4, 10], [6, 11]]
  telephone:
    size_m: [0.012, 0.072, 0.148]
    size_spread: [0.8, 0.2, 0.15]
    on_floor: false
    labels: [cell phone, phone]
    keypoints: *box_keypoints
    edges: *box_edges
  train:
    size_m: [35.0, 2.9, 3.9]
    size_spread: [0.7, 0.1, 0.1]
    on_floor: true
    labels: [tram]
    keypoints: [head_top, head_left_top, head_right_top, head_right_bottom, head_left_bottom,
      mid1_left_top, mid1_right_top, mid1_right_bottom, mid1_left_bottom,
      mid2_left_top, mid2_right_top, mid2_right_bottom, mid2_left_bottom,
      tail_right_top, tail_left_top, tail_left_bottom, tail_right_bottom]
    edges: [[1, 0, 2, 3, 4, 1], [5, 6, 7, 8, 5], [9, 10, 11, 12, 9], [13, 14, 15, 16, 13],
      [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15], [4, 8, 12, 16]]
