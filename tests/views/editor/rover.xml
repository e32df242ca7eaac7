<!-- A rover that plans as it drives, and backs off when it is stuck. -->
<root BTCPP_format="4" main_tree_to_execute="Drive">
  <BehaviorTree ID="Drive">
    <RecoveryNode name="arrive" number_of_retries="2">
      <PipelineSequence name="travel">
        <RateController hz="1.0">
          <PlanPath goal="{goal}" path="{path}" planner="grid"/>
        </RateController>
        <!-- The controller reads the newest path. -->
        <TrackPath path="{path}" _skipIf="docked"/>
      </PipelineSequence>
      <SubTree ID="Unstick" metres="0.3"/>
    </RecoveryNode>
  </BehaviorTree>

  <BehaviorTree ID="Unstick">
    <Reverse distance="{metres}"/>
  </BehaviorTree>

  <BehaviorTree ID="Greet">
    <Say text="{words}"/>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="PlanPath">
      <input_port name="goal"/>
      <input_port name="planner" default="any">Which planner to ask.</input_port>
      <input_port name="timeout" type="double" default="5"/>
      <output_port name="path"/>
    </Action>
    <Condition ID="IsCharged">
      <input_port name="above" default="0.2"/>
    </Condition>
    <Decorator ID="EveryMetre"/>
    <Control ID="Vote"/>
    <SubTree ID="Greet">
      <input_port name="words"/>
    </SubTree>
  </TreeNodesModel>
</root>
