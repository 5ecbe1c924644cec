# autoload: Internal::DateZones

module Internal
  # The names of zones that dates may carry: common abbreviations and Windows' names, by minutes east of UTC.
  module DateZones
    NAMES = {
      -720 => %w[aoe idlw dateline],
      -660 => %w[nt nut sst samoa],
      -600 => %w[ckt hst ahst hast taht hawaiian],
      -540 => %w[hdt yst akst gamt hadt alaskan],
      -510 => %w[mart],
      -480 => %w[pst ydt akdt pacific],
      -420 => %w[mst pdt mountain us_mountain],
      -360 => %w[cst mdt east galt canada_central central central_america mexico],
      -300 => %w[act cdt cot ect est pet cist easst eastern sa_pacific us_eastern],
      -240 => %w[ast bot clt edt fkt gyt vet cidst atlantic pacific_sa sa_western],
      -210 => %w[newfoundland],
      -180 => %w[adt art brt gft srt uyt clst fkst pmst pyst rott e._south_america greenland sa_eastern],
      -150 => %w[nst],
      -120 => %w[at fnt wgt brst pmdt uyst],
      -90 => %w[ndt],
      -60 => %w[cvt egt azot wgst azores cape_verde],
      0 => %w[ut wt gmt utc wet egst azost greenwich],
      60 => %w[bst cet fwt met mez swt wat mewt west central_europe central_european romance w._central_africa
               w._europe],
      120 => %w[cat eet fle fst gtb cest mest mesz sast wast e._europe egypt jerusalem south_africa],
      180 => %w[bt eat fet idt msk trt arab eest syot arab arabic e._africa russian],
      210 => %w[iran irst iran],
      240 => %w[azt get msd mut ret sct kuyt samt arabian caucasus],
      270 => %w[aft irdt afghanistan],
      300 => %w[mvt pkt tft tjt tmt uzt aqtt azst mawt orat yekt ekaterinburg west_asia],
      330 => %w[ist india],
      345 => %w[npt nepal],
      360 => %w[btt iot kgt almt omst qyzt vost yekst central_asia n._central_asia sri_lanka],
      390 => %w[cct mmt myanmar],
      420 => %w[cxt ict wib davt hovt krat novt novst omsst north_asia se_asia],
      480 => %w[bnt hkt myt pht sgt awst cast chot irkt ulat wadt wita hovst krast china malay_peninsula
                north_asia_east taipei w._australia],
      525 => %w[acwst],
      540 => %w[jst kst pwt tlt wit awdt yakt chost irkst ulast korea tokyo yakutsk],
      570 => %w[acst aus_central cen._australia],
      600 => %w[gst pgt aest chst chut ddut vlat yapt yakst aus_eastern e._australia tasmania vladivostok
                west_pacific],
      630 => %w[acdt lhst],
      660 => %w[nct nft sbt vut aedt eadt kost lhdt magt pont sakt sret vlast central_pacific],
      720 => %w[fjt mht nrt nzt tvt wft anat fiji gilt idle nfdt nzst pett wakt magst petst anast fiji new_zealand],
      765 => %w[chast],
      780 => %w[tkt tot fjst nzdt phot tonga],
      825 => %w[chadt],
      840 => %w[lint tost]
    }
    MILITARY = { "z" => 0, **"abcdefghiklm".chars.zip(1..12).to_h, **"nopqrstuvwxy".chars.zip(-1.downto(-12)).to_h }
    SECONDS = MILITARY.transform_values { |hours| hours * 3600 }
    NAMES.each { |minutes, names| names.each { |name| SECONDS[name.tr("_", " ")] = minutes * 60 } }

    # In seconds, or nil.
    def self.offset(zone)
      name = zone.b.downcase.split.join(" ")
      season = / (?:standard time|daylight time|dst)\z/.__search(name, 0)
      name = season.__before if season
      known = SECONDS[name]
      return known + (season&.__group(0)&.start_with?(" d") ? 3600 : 0) if known

      sign, hours, mark, rest = /\A(?:gmt|utc)?([-+])(\d*)([:.,])?(.*)/.__search(name, 0)&.__captures
      seconds = mark ? punctuated(hours.to_i, mark, rest) : packed(hours) if sign
      seconds && sign == "-" ? -seconds : seconds
    end

    # 9, 09, 930, 0930, 93015 or 093015.
    def self.packed(digits)
      digits = "0#{digits}" if digits.size.odd?
      digits[0, 2].to_i * 3600 + digits[2, 2].to_i * 60 + digits[4, 2].to_i
    end

    def self.punctuated(hours, mark, rest)
      return if hours > 23
      return Moments.simplify((hours + fraction(rest)) * 3600) unless mark == ":"

      minutes, seconds = /\A(\d*)(?::(\d*))?/.__search(rest, 0).__captures.map { it.to_i }
      hours * 3600 + minutes * 60 + seconds if minutes < 60 && seconds < 60
    end

    # Seven digits, rounded by the eighth alone.
    def self.fraction(text)
      eight = /\A\d{0,8}/.__search(text, 0).__group(0).ljust(8, "0").to_i
      Rationals.reduced(Rounding.divide(eight, 10, :even), 10**7)
    end
  end
end
