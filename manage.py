#!/usr/bin/env python
from fusion_site.main import main

if __name__ == "__main__":
    main()
