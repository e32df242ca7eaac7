<?xml version="1.0" encoding="UTF-8"?>
<!-- An errand: take an order, drive there and back, and dock if need be. It has one mistake. -->
<root BTCPP_format="4" main_tree_to_execute="Errand">
  <BehaviorTree ID="Errand">
    <Sequence name="errand">
      <SubTree ID="TakeOrder" door="{address}"/>
      <SubTree ID="GoTo" name="go out" target="{address}"/>
      <SubTree ID="GoTo" name="go home" target="0"/>
      <Dock _skipIf="battery > 20"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="TakeOrder">
    <ReadLabel number="{address}"/>
  </BehaviorTree>

  <BehaviorTree ID="GoTo">
    <Roll to="{target}" _onSuccess="@battery -= 18"/>
  </BehaviorTree>
</root>
