"""`python -m difcore.cli`, as the menu's shortcut starts it."""

from difcore.cli import main

raise SystemExit(main())
