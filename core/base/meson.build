core_sources += files('error.c', 'init.c', 'isa.c', 'memo.c', 'memory.c', 'parallel.c', 'scratch.c', 'sort.c')
