"""The items' text and images, and loading them."""
