subdir('properties')
subdir('common')
subdir('interactive')
subdir('gimp2')
