"""How each kind of claim is tried at a point, and how a failure is explained."""
