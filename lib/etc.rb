# autoload: Internal::Library_etc

module Etc
  VERSION = "1.4.6"

  Primitive.define_system_constants(self, :etc, "")

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  { Passwd => :passwd, Group => :group }.each do |record, walker|
    record.extend(Enumerable)
    record.define_singleton_method(:each) { |&block| block ? Etc.__send__(walker, &block) || self : to_enum }
  end

  class << self
    def getlogin = Primitive.account_login || ENV["USER"]
    def getpwnam(name) = __user(Posix.c_string(name)) || raise(ArgumentError, "can't find user for #{name}")
    def getpwuid(id = Process.uid) = __user(Convert.to_long(id)) || raise(ArgumentError, "can't find user for #{id}")
    def getgrnam(name) = __group(Posix.c_string(name)) || raise(ArgumentError, "can't find group for #{name}")
    def getgrgid(id = Process.gid) = __group(Convert.to_long(id)) || raise(ArgumentError, "can't find group for #{id}")
    def getpwent = __user(nil)
    def getgrent = __group(nil)
    def endpwent = Primitive.accounts_close(false)
    def endgrent = Primitive.accounts_close(true)
    def setpwent = endpwent
    def setgrent = endgrent
    def passwd(&block) = block ? __walk("passwd", :getpwent, &block) : getpwent
    def group(&block) = block ? __walk("group", :getgrent, &block) : getgrent

    def sysconfdir = +"/etc"
    def systmpdir = +"/tmp"
    def nprocessors = Primitive.processor_count
    def uname = %i[sysname nodename release version machine].zip(Primitive.system_identity).to_h
    def sysconf(name) = Posix.check(Primitive.system_limit(Convert.to_c_int(name)), "sysconf")
    def confstr(name) = Posix.check(Primitive.system_setting(Convert.to_c_int(name)), "confstr")

    def __user(key) = Primitive.account_user(key)&.then { |fields| Passwd.new(*fields) }
    def __group(key) = Primitive.account_group(key)&.then { |fields| Group.new(*fields) }

    def __walk(database, reader)
      raise "parallel #{database} iteration" if (@__walking ||= {})[database]

      begin
        @__walking[database] = true
        Primitive.accounts_close(database == "group")
        while (entry = __send__(reader))
          yield entry
        end
      ensure
        @__walking[database] = false
        Primitive.accounts_close(database == "group")
      end
    end
  end
end

class IO
  def pathconf(name) = Posix.check(Primitive.file_limit(fileno, Convert.to_c_int(name)), "fpathconf")
end
