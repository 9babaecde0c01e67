"""KIT-ML, HumanML3D and the public sets, as takes with sentences."""
