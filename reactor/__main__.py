from reactor import main

raise SystemExit(main())
