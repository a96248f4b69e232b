"""Pages matched by purpose."""
