subdir('common')
subdir('gimp2')
