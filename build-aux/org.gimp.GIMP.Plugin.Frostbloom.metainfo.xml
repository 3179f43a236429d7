<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.Frostbloom</id>
  <extends>org.gimp.GIMP</extends>
  <name>Frostbloom</name>
  <summary>Frosted glass, and color that spreads through a scene</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>Frostbloom adds two filters to the GNU Image Manipulation Program, each with a live preview and presets.</p>
    <ul>
      <li>Frosted Glass is a true disc blur. It can blur a photo by its depth as a lens does, frost what lies below a card or text, and add patterns, tint and grain.</li>
      <li>Color Spread turns a picture gray, except inside a sphere in the scene. Depth comes from a map or from the photo itself.</li>
    </ul>
  </description>
  <translation type="gettext">frostbloom</translation>
</component>
