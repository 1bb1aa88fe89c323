"""Commands that start a debate or take part in one."""
