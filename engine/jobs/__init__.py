"""Who may run what, and when: the queue, quotas, groups and history, and what a job needs from outside its boxes."""
