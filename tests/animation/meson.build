export_movie = executable('export-movie', 'export-movie.c', dependencies: core_dep)
