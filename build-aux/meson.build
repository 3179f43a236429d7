metainfo = files('org.gimp.GIMP.Plugin.Frostbloom.metainfo.xml')
if not get_option('user_install')
  install_data(metainfo, install_dir: get_option('datadir') / 'metainfo')
endif

appstream = find_program('appstreamcli', required: false)
if appstream.found()
  # The project has no home page to name, and since 1.0 AppStream warns of that.
  no_page = appstream.version().version_compare('>= 1.0') ? ['--override=url-homepage-missing=info'] : []
  test('metainfo', appstream, args: ['validate', '--no-net', no_page, metainfo], suite: 'package')
endif
