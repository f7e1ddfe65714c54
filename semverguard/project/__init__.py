"""What a tree ships, declares and documents."""
