<!-- The shape, the lengths of the names and about the ports of Nav2's default tree. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Courier">
    <RecoveryNode name="DeliveryRecovery" number_of_retries="3">
      <PipelineSequence name="DeliverWhileRechecking">
        <WarehouseDoorwayChooser chosen="{chosen_doorway}" usual="north_doorway" topic="doorway_choices"/>
        <ParcelWeightChooser chosen="{chosen_weight}" usual="medium_parcel" topic="weight_choices"/>
        <LoadingPlaceChooser chosen="{chosen_place}" usual="loading_bay" topic="place_choices"/>
        <WheelSpeedsChooser chosen="{chosen_speeds}" usual="walking_pace" topic="speed_choices"/>
        <RoadMapsChooser chosen="{chosen_map}" usual="ground_floor" topic="map_choices"/>
        <RateController hz="2.0">
          <RecoveryNode name="WorkOutWayToHouse" number_of_retries="2">
            <Fallback name="OtherwiseWorkOutWayToHome">
              <ReactiveSequence name="CheckOldWayStillGood">
                <Inverter>
                  <AddressWasChanged/>
                </Inverter>
                <IsHouseClose way="{way}" within="3.0" furthest_to_look_along_the_way="2.5"/>
                <ShortenWayToAhead whole="{way}" rest="{rest_of_way}" ahead="9" behind="0"/>
                <CheckWayOpen way="{rest_of_way}"/>
              </ReactiveSequence>
              <WorkOutWayToHouse to="{house}" way="{way}" map="{chosen_map}" trouble="{map_trouble}" why="{map_trouble_text}"/>
            </Fallback>
            <Sequence>
              <WouldAFreshRoadMapHelpNow trouble="{map_trouble}"/>
              <ForgetMap name="ForgetWholeRoadMap-Context" service="road_map/forget_everything"/>
            </Sequence>
          </RecoveryNode>
        </RateController>
        <RecoveryNode name="DriveAlong" number_of_retries="2">
          <DriveAlong way="{way}" speeds="{chosen_speeds}" trouble="{wheel_trouble}" why="{wheel_trouble_text}" progress="{progress}"/>
          <Sequence>
            <WouldAFreshNearbyScanHelpNow trouble="{wheel_trouble}"/>
            <ForgetMap name="ForgetNearRoadMap-Context" service="near_map/forget_everything"/>
          </Sequence>
        </RecoveryNode>
      </PipelineSequence>
      <Sequence>
        <Fallback>
          <WouldAFreshNearbyScanHelpNow trouble="{wheel_trouble}"/>
          <WouldAFreshRoadMapHelpNow trouble="{map_trouble}"/>
        </Fallback>
        <ReactiveFallback name="UnstickOtherwise">
          <HasNewHouse/>
          <RoundRobin name="UnstickingMoves" wrap_around="true">
            <Sequence name="ForgettingMoves">
              <ForgetMap name="ForgetNearRoadMap-Subtree" service="near_map/forget_everything"/>
              <ForgetMap name="ForgetWholeRoadMap-Subtree" service="road_map/forget_everything"/>
            </Sequence>
            <Turn angle="0.8" trouble="{turn_trouble}" why="{turn_trouble_text}"/>
            <Honk seconds="2" trouble="{horn_trouble}" why="{horn_trouble_text}"/>
            <GoBack metres="0.5" speed="0.1" trouble="{back_trouble}" why="{back_trouble_text}"/>
          </RoundRobin>
        </ReactiveFallback>
      </Sequence>
    </RecoveryNode>
  </BehaviorTree>
</root>
