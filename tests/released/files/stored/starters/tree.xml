<!-- Your team's brain, as a behaviour tree. docs/trees.md lists every node.
     To edit it in Groot, import the nodes of editor/groot-nodes.xml first. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Soldier">
    <ReactiveSequence>
      <!-- Skills that go with any goal. There are more: try adding dodge. -->
      <Use tactics="lead-target spare-friends"/>
      <Say words="enemy"/>

      <!-- The first branch whose conditions hold is the one that runs. -->
      <ReactiveFallback>
        <ReactiveSequence name="heal">
          <Is facts="!health-ok"/>
          <Read fact="item" where="kind=health"/>
          <Pursue goal="seek-health"/>
        </ReactiveSequence>
        <ReactiveSequence name="rearm">
          <Is facts="!ammo-ok"/>
          <Pursue goal="seek-ammo"/>
        </ReactiveSequence>
        <ReactiveSequence name="fight">
          <Is facts="danger"/>
          <Pursue goal="attack-far"/>
        </ReactiveSequence>
        <Pursue goal="seek-enemy"/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
</root>
