"""What every node is made of: the tree, properties, tweens, hooks and services. It imports no other part."""
