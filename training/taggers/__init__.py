"""The engines that choose among readings."""
