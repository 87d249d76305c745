<?xml version='1.0' encoding='UTF-8'?>
<tileset name="props" tilewidth="640" tileheight="760" tilecount="9" columns="0" objectalignment="bottom">
 <tile id="0">
  <image source="teahouse.png" width="640" height="440" />
 </tile>
 <tile id="1">
  <image source="pine.png" width="520" height="560" />
 </tile>
 <tile id="2">
  <image source="maple.png" width="520" height="560" />
 </tile>
 <tile id="3">
  <image source="gate.png" width="340" height="320" />
 </tile>
 <tile id="4">
  <image source="stone_lamp.png" width="128" height="176" />
 </tile>
 <tile id="5">
  <image source="reeds.png" width="160" height="152" />
 </tile>
 <tile id="6">
  <image source="nest.png" width="260" height="140" />
 </tile>
 <tile id="7">
  <image source="trestle.png" width="112" height="80" />
 </tile>
 <tile id="8">
  <image source="derrick.png" width="560" height="760" />
 </tile>
</tileset>
