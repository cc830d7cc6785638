from hboa.cli import main

raise SystemExit(main())
