"""What a site is, and the lists in which users name theirs."""
