<!-- tree: a squad that keeps together by soft requests, and agrees on a pincer
     attack by a hard one. The Groot editor opens this file. -->
<root BTCPP_format="4" main_tree_to_execute="Soldier">

  <!-- A reactive fallback looks at its children from the top at every decision,
       so they are in order of urgency, and each interrupts those below it. -->
  <BehaviorTree ID="Soldier">
    <Sequence>
      <Use tactics="lead-target spare-friends save-rounds focus-fire dodge fire-on-the-move keep-watch sweep"/>
      <Service msec="300">
        <SubTree ID="Report"/>
        <ReactiveFallback>
          <SubTree ID="Survive"/>
          <SubTree ID="FightAtCloseQuarters"/>
          <SubTree ID="JoinPincer"/>
          <SubTree ID="LeadPincer"/>
          <ReactiveSequence name="Fight">
            <Is facts="danger"/>
            <Pursue goal="attack-far"/>
          </ReactiveSequence>
          <ReactiveSequence name="BackUp">
            <Is facts="help-call health-ok"/>
            <Pursue goal="backup"/>
          </ReactiveSequence>
          <SubTree ID="KeepUp"/>
          <Pursue goal="seek-enemy"/>
        </ReactiveFallback>
      </Service>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Report">
    <Sequence>
      <Say words="enemy"/>
      <Say words="position"/>
      <Say words="item"/>
      <Fallback>
        <Sequence>
          <Is facts="danger !health-ok"/>
          <Say words="help side"/>
        </Sequence>
        <!-- A soft request: whoever is not busy comes, and the leader does not wait. -->
        <Cooldown msec="2000">
          <Sequence>
            <Is facts="leader !danger"/>
            <Read fact="self" slot="x" output="{x}"/>
            <Read fact="self" slot="z" output="{z}"/>
            <SoftRequest request="keep-up" condition="!danger" msec="2500" x="{x}" z="{z}"/>
          </Sequence>
        </Cooldown>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="KeepUp">
    <RequestHandler request="keep-up" x="{x}" z="{z}">
      <Sequence>
        <!-- A scenario's task comes first. -->
        <Inverter><Read fact="task"/></Inverter>
        <!-- Failing lets the search go on as soon as it is there. -->
        <ForceFailure>
          <Timeout msec="2500"><GoTo x="{x}" z="{z}" within="4"/></Timeout>
        </ForceFailure>
      </Sequence>
    </RequestHandler>
  </BehaviorTree>

  <BehaviorTree ID="Survive">
    <ReactiveFallback>
      <ReactiveSequence>
        <Is facts="!health-ok"/>
        <Read fact="item" where="kind=health"/>
        <Pursue goal="seek-health"/>
      </ReactiveSequence>
      <ReactiveSequence>
        <Is facts="!ammo-ok !enemy-near"/>
        <Pursue goal="seek-ammo"/>
      </ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="FightAtCloseQuarters">
    <ReactiveSequence>
      <Read fact="enemy" where="seen=TRUE" slot="distance" output="{metres}"/>
      <Compare left="{metres}" is="below" right="18"/>
      <Pursue goal="attack-far"/>
    </ReactiveSequence>
  </BehaviorTree>

  <!-- A hard request: the leader waits until two soldiers commit, and then all
       three act at once. It holds the enemy's attention from the front. -->
  <BehaviorTree ID="LeadPincer">
    <Sequence>
      <Is facts="leader health-ok !under-attack"/>
      <Read fact="enemy" slot="x" output="{x}"/>
      <Read fact="enemy" slot="z" output="{z}"/>
      <Cooldown msec="8000">
        <HardRequest request="pincer" quorum="2" condition="health-ok ammo-ok !under-attack" msec="600" x="{x}" z="{z}">
          <Timeout msec="5000"><Pursue goal="attack-far"/></Timeout>
        </HardRequest>
      </Cooldown>
    </Sequence>
  </BehaviorTree>

  <!-- The first to commit goes round one side, and the second round the other. -->
  <BehaviorTree ID="JoinPincer">
    <RequestHandler request="pincer" x="{x}" z="{z}" number="{number}">
      <IfThenElse>
        <Compare left="{number}" is="equal" right="1"/>
        <SubTree ID="Outflank" x="{x}" z="{z}" angle="45"/>
        <SubTree ID="Outflank" x="{x}" z="{z}" angle="-45"/>
      </IfThenElse>
    </RequestHandler>
  </BehaviorTree>

  <BehaviorTree ID="Outflank">
    <Sequence>
      <Flank x="{x}" z="{z}" angle="{angle}" distance="14" output_x="{flank_x}" output_z="{flank_z}"/>
      <Timeout msec="5000"><GoTo x="{flank_x}" z="{flank_z}" within="2"/></Timeout>
    </Sequence>
  </BehaviorTree>
</root>
