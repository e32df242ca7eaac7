<root BTCPP_format="4" main_tree_to_execute="MainTree">
  <BehaviorTree ID="MainTree">
    <ReactiveFallback name="visit">
      <Parallel success_count="2" failure_count="2" _btlab="Parallel">
        <look_round name="look round" _btlab_script="RS" />
        <listen _btlab_script="RRF" />
        <Sleep msec="2000" />
      </Parallel>
      <WhileDoElse _btlab="IfElse">
        <awake _btlab_script="SF" />
        <Repeat num_cycles="3" _btlab="Repeat">
          <knock />
        </Repeat>
        <RetryUntilSuccessful name="keep ringing" num_attempts="2" _btlab="Retry">
          <ring _btlab_script="FS" />
        </RetryUntilSuccessful>
      </WhileDoElse>
      <RetryUntilSuccessful num_attempts="-1" _btlab="Retry">
        <RunOnce then_skip="false">
          <Timeout msec="1500">
            <KeepRunningUntilFailure>
              <AlwaysSuccess />
            </KeepRunningUntilFailure>
          </Timeout>
        </RunOnce>
      </RetryUntilSuccessful>
      <SetBlackboard output_key="done" value="true" />
      <SequenceWithMemory name="SequenceStar" _btlab="SequenceStar">
        <A />
        <B />
      </SequenceWithMemory>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="look_round" />
    <Action ID="listen" />
    <Action ID="awake" />
    <Action ID="knock" />
    <Action ID="ring" />
    <Action ID="A" />
    <Action ID="B" />
  </TreeNodesModel>
</root>
