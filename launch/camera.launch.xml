<launch>
  <arg name="image" default="/camera/image_raw" description="An Image or CompressedImage topic."/>
  <arg name="camera_info" default="/camera/camera_info" description="That camera's CameraInfo topic."/>
  <arg name="depth" default="depth" description="Depth registered to the image; used if anything publishes it."/>
  <arg name="detections" default="detections" description="Your own 2D boxes, with use_detections:=true."/>
  <arg name="use_detections" default="false" description="Take boxes from the detections topic."/>
  <arg name="fixed_frame" default="" description="A TF frame with z up to track in, such as odom."/>
  <arg name="model" default="" description="Folder of a trained model; empty for the shipped one."/>
  <arg name="params_file" default="$(find-pkg-share tp2m_ros)/config/perception.yaml"
       description="The other parameters. What it sets wins over the arguments above."/>
  <arg name="namespace" default="/" description="One for each camera; it also starts each object's frame name."/>
  <arg name="use_sim_time" default="false" description="Take time from /clock."/>
  <arg name="rviz" default="false" description="Start RViz 2."/>
  <arg name="rviz_frame" default="camera_optical_frame" description="RViz's fixed frame."/>

  <node pkg="tp2m_ros" exec="perception_node" namespace="$(var namespace)" output="screen">
    <param name="use_detections" value="$(var use_detections)"/>
    <param name="fixed_frame" value="$(var fixed_frame)" type="str"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <!-- Last, or the arguments' defaults would silently replace what the file sets. -->
    <param from="$(var params_file)"/>
    <remap from="image" to="$(var image)"/>
    <remap from="camera_info" to="$(var camera_info)"/>
    <remap from="depth" to="$(var depth)"/>
    <remap from="detections" to="$(var detections)"/>
  </node>

  <node if="$(var rviz)" pkg="rviz2" exec="rviz2" namespace="$(var namespace)"
        args="-d $(find-pkg-share tp2m_ros)/config/perception.rviz -f $(var rviz_frame)">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
