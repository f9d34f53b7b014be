<!-- Every node and port. The steps run one after another, and the last is reached only if each did as it should. -->
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Use tactics="lead-target dodge"/>
      <SubTree ID="Standard"/>
      <SubTree ID="Blackboard"/>
      <SubTree ID="Soldier"/>
      <SubTree ID="Together"/>
      <Pursue name="finished" goal="hold"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Standard">
    <SequenceWithMemory>
      <ReactiveSequence><AlwaysSuccess/><Sleep msec="100"/></ReactiveSequence>
      <Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback>
      <ReactiveFallback><AlwaysFailure/><Delay delay_msec="100"><AlwaysSuccess/></Delay></ReactiveFallback>
      <Parallel success_count="1" failure_count="2"><AlwaysFailure/><Sleep msec="100"/></Parallel>
      <IfThenElse><AlwaysFailure/><AlwaysFailure/><AlwaysSuccess/></IfThenElse>
      <WhileDoElse><AlwaysSuccess/><Sleep msec="100"/><AlwaysFailure/></WhileDoElse>
      <Inverter><ForceFailure><AlwaysSuccess/></ForceFailure></Inverter>
      <ForceSuccess><KeepRunningUntilFailure><AlwaysFailure/></KeepRunningUntilFailure></ForceSuccess>
      <Repeat num_cycles="2"><AlwaysSuccess/></Repeat>
      <Inverter><RetryUntilSuccessful num_attempts="2"><AlwaysFailure/></RetryUntilSuccessful></Inverter>
      <Inverter><Timeout msec="100"><Sleep msec="5000"/></Timeout></Inverter>
    </SequenceWithMemory>
  </BehaviorTree>

  <BehaviorTree ID="Blackboard">
    <Sequence>
      <SetBlackboard output_key="five" value="5"/>
      <SetBlackboard output_key="@global" value="7"/>
      <SubTree ID="Comparisons" low="4" high="{five}"/>
      <SetBlackboard output_key="low" value="1"/>
      <SetBlackboard output_key="high" value="2"/>
      <SubTree ID="Comparisons" _autoremap="true"/>
      <UnsetBlackboard key="five"/>
      <Inverter><Compare left="{five}" is="equal" right="5"/></Inverter>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Comparisons">
    <Sequence>
      <Compare left="{low}" is="below" right="{high}"/>
      <Compare left="{low}" is="at-most" right="{high}"/>
      <Compare left="{low}" is="unequal" right="{high}"/>
      <Compare left="{high}" is="at-least" right="{low}"/>
      <Compare left="{high}" is="above" right="{low}"/>
      <Compare left="{@global}" is="equal" right="7"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Soldier">
    <Sequence>
      <Is facts="health-ok ammo-ok !help-call"/>
      <Read fact="self" where="association=scouts" slot="x" output="{x}"/>
      <Read fact="self" slot="z" output="{z}"/>
      <Flank x="0" z="-8" angle="30" distance="2" output_x="{flank_x}" output_z="{flank_z}"/>
      <Service msec="500">
        <Cooldown msec="1000"><Say words="position"/></Cooldown>
        <GoTo x="{flank_x}" z="{flank_z}" within="2"/>
      </Service>
      <Say words="propose all &quot;&lt;swap/&gt;&quot;"/>
    </Sequence>
  </BehaviorTree>

  <!-- The first scout asks, and the second takes up both requests. -->
  <BehaviorTree ID="Together">
    <IfThenElse>
      <Read fact="self" where="name=scout-1"/>
      <RetryUntilSuccessful num_attempts="-1">
        <Sequence>
          <SoftRequest request="come" receiver="scout-2" condition="health-ok" msec="2000" x="1" z="2" target="grunt-1"/>
          <HardRequest request="charge" receiver="all" condition="ammo-ok" msec="1000" x="3" z="4" target="grunt-2" quorum="1">
            <Sleep msec="100"/>
          </HardRequest>
        </Sequence>
      </RetryUntilSuccessful>
      <Sequence>
        <RetryUntilSuccessful num_attempts="-1">
          <RequestHandler request="come" x="{x}"><Compare left="{x}" is="equal" right="1"/></RequestHandler>
        </RetryUntilSuccessful>
        <RetryUntilSuccessful num_attempts="-1">
          <RequestHandler request="charge" x="{x}" z="{z}" target="{target}" sender="{sender}" number="{number}">
            <Sequence>
              <Compare left="{z}" is="equal" right="4"/>
              <Compare left="{target}" is="equal" right="grunt-2"/>
              <Compare left="{sender}" is="equal" right="scout-1"/>
              <Compare left="{number}" is="equal" right="1"/>
            </Sequence>
          </RequestHandler>
        </RetryUntilSuccessful>
      </Sequence>
    </IfThenElse>
  </BehaviorTree>
</root>
