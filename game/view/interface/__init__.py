"""What is drawn over the scene: the HUD, the menus, hints and text."""
