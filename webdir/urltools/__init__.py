"""The commands that work on URLs alone: reading hit files, mining terms and learning senses."""
