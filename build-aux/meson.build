metainfo = files('org.gimp.GIMP.Plugin.Frostbloom.metainfo.xml')
if not get_option('user_install')
  install_data(metainfo, install_dir: get_option('datadir') / 'metainfo')
endif

# The project has no home page to name, and since 1.0 AppStream warns of that.
test('metainfo', find_program('appstreamcli', required: false, disabler: true),
  args: ['validate', '--no-net', '--override=url-homepage-missing=info', metainfo],
  suite: 'package')
