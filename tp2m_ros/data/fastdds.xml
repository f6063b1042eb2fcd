<?xml version="1.0" encoding="UTF-8"?>
<!--
  For a camera and a node on one machine. A process shares 512 KB by default, so a larger image overwrites its own
  first pieces, which must be sent again. This adds a segment that holds a whole 4K image. It adds no network
  transport, so a setting that keeps ROS on localhost still holds.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>whole_images</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="image_publisher" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>whole_images</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
