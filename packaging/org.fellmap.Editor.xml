<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fellmap-world">
    <comment>fellmap world</comment>
    <icon name="org.fellmap.Editor"/>
    <glob pattern="*.fell"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="Fell"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="text/x-fellmap-recipe">
    <comment>fellmap recipe</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.recipe"/>
  </mime-type>
  <!-- Other programs use these extensions too, so their claims come first. -->
  <mime-type type="text/x-wesnoth-map">
    <comment>Wesnoth map</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.map" weight="40"/>
    <glob pattern="*.mask" weight="40"/>
  </mime-type>
</mime-info>
