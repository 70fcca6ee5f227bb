<?xml version="1.0" encoding="UTF-8"?>
<objecttypes>
 <objecttype name="spawn" color="#4fd8f0"/>
 <objecttype name="goal" color="#7dffa8">
  <property name="clock_radius" type="float" default="0"/>
  <property name="link" type="string"/>
 </objecttype>
 <objecttype name="checkpoint" color="#3fb88a">
  <property name="order" type="int" default="0"/>
  <property name="retry" type="float" default="0"/>
 </objecttype>
 <objecttype name="coin" color="#ffd166"/>
 <objecttype name="enemy" color="#ff5d73">
  <property name="flying" type="bool" default="false"/>
  <property name="returns" type="bool" default="false"/>
 </objecttype>
 <objecttype name="turret" color="#ff8a4c">
  <property name="delay" type="float" default="0"/>
  <property name="dx" type="float" default="0"/>
  <property name="dy" type="float" default="0"/>
  <property name="period" type="float" default="2"/>
 </objecttype>
 <objecttype name="mover" color="#b79cff">
  <property name="delay" type="float" default="0"/>
  <property name="dx" type="float" default="0"/>
  <property name="dy" type="float" default="0"/>
  <property name="period" type="float" default="2"/>
 </objecttype>
 <objecttype name="cold" color="#bfe9ff">
  <property name="celsius" type="int" default="-20"/>
 </objecttype>
 <objecttype name="hint" color="#ffffff">
  <property name="text" type="string"/>
  <property name="when_stuck" type="bool" default="false"/>
 </objecttype>
 <objecttype name="switch" color="#d58cff">
  <property name="link" type="string"/>
  <property name="open" type="float" default="0"/>
  <property name="timeless" type="bool" default="false"/>
 </objecttype>
 <objecttype name="door" color="#d58cff">
  <property name="link" type="string"/>
 </objecttype>
 <objecttype name="blade" color="#ff5d3c">
  <property name="delay" type="float" default="0"/>
  <property name="dx" type="float" default="0"/>
  <property name="dy" type="float" default="0"/>
  <property name="period" type="float" default="2"/>
  <property name="timeless" type="bool" default="false"/>
 </objecttype>
 <objecttype name="charger" color="#4fd8f0"/>
 <objecttype name="camera" color="#8090a8"/>
</objecttypes>
