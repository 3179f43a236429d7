# Beside the program, which is where it looks, so that an install for one user needs nothing else.
catalogs = import('i18n').gettext('frostbloom', install_dir: plug_in_folder / 'locale')[0]

test('catalogs', find_program('check'), suite: 'po', protocol: 'tap')
