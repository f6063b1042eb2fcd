# Every parameter at its default. Copy this file, and launch with params_file:=YOUR_COPY.
# Quote the items of a list, as in ["chair=0.5,0.5,0.9"]. ROS cannot type an empty list, so [""] stands for one.
/**:
  ros__parameters:
    # Configure and activate at once; false waits for a lifecycle manager.
    autostart: true
    # QoS for images and depth; auto follows the publisher. Allowed: auto, reliable, best_effort.
    reliability: "auto"
    # Seconds without an input before it is reported missing. Allowed: 0.1 to 3600.
    silence_s: 5.0
    # A calibration to use in place of camera_info.
    calibration_file: ""
    # The images are undistorted already; a topic named image_rect... always is.
    rectified: false
    # Take boxes from the detections topic, and load no detector.
    # use_detections: false  # Set here, it wins over the launch argument.
    # Categories of your detector's labels, such as 56=chair; thing= leaves the class to the matcher.
    label_map: [""]
    # A TF frame with z up to track in, such as odom; empty for none.
    # fixed_frame: ""  # Set here, it wins over the launch argument.
    # Most seconds between the stamps of an image and its depth. Allowed: 0 to 10.
    depth_tolerance_s: 0.02
    # Seconds that an image waits for its depth and its transform. Allowed: 0 to 10.
    input_wait_s: 0.2
    # Seconds that an image waits for your detections, before the tracks give its boxes. Allowed: 0 to 10.
    detections_wait_s: 10.0
    # Start of each object's frame name; auto makes it from the node's namespace and name.
    frame_prefix: "auto"
    # Where the save_meshes service makes a folder for each call.
    save_folder: "~/tp2m_scenes"
    # What runs the networks; auto takes the fastest installed. Allowed: auto, tensorrt, cuda, openvino, onnxruntime, torch.
    backend: "auto"
    # Hub id or folder of the 2D detector.
    detector: "facebook/detr-resnet-50"
    # Boxes that score lower are ignored. Allowed: 0 to 1.
    min_detection_score: 0.5
    # Folder of a trained model; empty for the shipped one.
    # model: ""  # Set here, it wins over the launch argument.
    # Poses less likely than this to be within 30 degrees are dropped. Allowed: 0 to 1.
    min_score: 0.78
    # Most objects in one image; the best-scored boxes are kept. Allowed: 1 to 256.
    max_objects: 64
    # Paddings that Linear Scale Search tries for each mesh; 1 turns it off. Allowed: 1 to 16.
    lss_steps: 5
    # Drop the faces that span gaps, as between legs. Meshes are then not closed.
    open_webs: false
    # Sizes in metres that set the scale, as x,y,z: chair=0.5,0.5,0.9.
    sizes: [""]
    # Take scale from the ground plane, where the camera's pose is known.
    use_ground: false
    # Height of the ground in the fixed frame, in metres. Allowed: -10000 to 10000.
    ground_z: 0.0
    # Frames from one run of the detector to the next, at most. Allowed: 1 to 1000.
    detect_every: 5
    # An object that is not found for this long is no longer reported. Allowed: 0.05 to 60.
    lost_after_s: 0.8
    # An object that is found again within this time keeps its name. Allowed: 1 to 3600.
    remember_s: 30.0
    # Longest wait for a new object's front to become clear. Allowed: 0 to 10.
    settle_s: 0.5
    # Keep a box-shaped or symmetric object's frame as first reported; false turns it to a front seen later.
    hold_frames: true
