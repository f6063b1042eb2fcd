<launch>
  <arg name="source" default="" description="A photo, a folder of photos, a video or a bag; empty for the demo photo."/>
  <arg name="calibration_file" default="" description="Needed for photos and videos."/>
  <arg name="image_topic" default="" description="The bag's camera, if it has several."/>
  <arg name="depth_topic" default="" description="The bag's registered depth."/>
  <arg name="speed" default="1.0" description="Times faster than recorded."/>
  <arg name="loop" default="true" description="Start again at the end."/>
  <arg name="namespace" default="/" description="For both nodes."/>
  <arg name="rviz" default="true" description="Start RViz 2."/>

  <node pkg="tp2m_ros" exec="replay_node" namespace="$(var namespace)" output="screen">
    <param name="source" value="$(var source)" type="str"/>
    <param name="calibration_file" value="$(var calibration_file)" type="str"/>
    <param name="image_topic" value="$(var image_topic)" type="str"/>
    <param name="depth_topic" value="$(var depth_topic)" type="str"/>
    <param name="speed" value="$(var speed)"/>
    <param name="loop" value="$(var loop)"/>
  </node>

  <!-- Its other arguments, such as fixed_frame and model, work here too. -->
  <include file="$(find-pkg-share tp2m_ros)/launch/camera.launch.xml">
    <arg name="image" value="image"/>
    <arg name="camera_info" value="camera_info"/>
    <arg name="use_sim_time" value="true"/>
  </include>
</launch>
