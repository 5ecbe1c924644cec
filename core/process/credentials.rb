# autoload: Process
module Internal
  # The user ids, or the group ids, of the process.
  class Credentials
    def initialize(of_group)
      @of_group = of_group
    end

    def real = Primitive.sys_get_ids(@of_group)[0]
    def effective = Primitive.sys_get_ids(@of_group)[1]
    def saved = Primitive.sys_get_ids(@of_group)[2]

    def id(value)
      name = Convert.try_str(value) or return Convert.to_long(value)
      found = @of_group ? Primitive.group_lookup(name) : Primitive.user_lookup(name)&.first
      found or raise ArgumentError, "can't find #{@of_group ? "group" : "user"} for #{name}"
    end

    # -1 leaves one as it is.
    def set(real, effective, saved) = finish(Primitive.sys_set_ids(@of_group, id(real), id(effective), id(saved)))
    def set_pair(real, effective) = finish(Primitive.sys_set_id_pair(@of_group, id(real), id(effective)))
    def set_all(value) = finish(Primitive.sys_set_id(@of_group, id(value)))

    def grant(value)
      set(-1, value, id(value) == real ? -1 : value)
      value
    end

    def exchange
      previous = real
      set(effective, previous, previous)
      previous
    end

    def switch
      previous = effective
      other = previous == real ? saved : real
      raise Posix.error(-Posix::EPERM) if other == previous

      set(-1, other, -1)
      return previous unless block_given?

      begin
        yield
      ensure
        set(-1, previous, -1)
      end
    end

    # Process::UID or Process::GID.
    def to_module
      ids = self
      Module.new do
        define_method(:rid) { ids.real }
        define_method(:eid) { ids.effective }
        define_method(:from_name) { |name| ids.id(name) }
        define_method(:change_privilege) { |value| ids.set(value, value, value) || value }
        define_method(:grant_privilege) { |value| ids.grant(value) }
        define_method(:re_exchange) { ids.exchange }
        define_method(:re_exchangeable?) { true }
        define_method(:sid_available?) { true }
        define_method(:switch) { |&block| ids.switch(&block) }
        module_function(*instance_methods(false))
        singleton_class.alias_method :eid=, :grant_privilege
      end
    end

    private

    def finish(result)
      Posix.check(result)
      nil
    end

    USER = new(false)
    GROUP = new(true)
  end
end

module Process
  UID = Credentials::USER.to_module
  GID = Credentials::GROUP.to_module

  module Sys
    module_function

    def getuid = Credentials::USER.real
    def geteuid = Credentials::USER.effective
    def getgid = Credentials::GROUP.real
    def getegid = Credentials::GROUP.effective
    def setuid(id) = Credentials::USER.set_all(id)
    def setgid(id) = Credentials::GROUP.set_all(id)
    def seteuid(id) = Credentials::USER.set(-1, id, -1)
    def setegid(id) = Credentials::GROUP.set(-1, id, -1)
    def setreuid(real, effective) = Credentials::USER.set_pair(real, effective)
    def setregid(real, effective) = Credentials::GROUP.set_pair(real, effective)
    def setresuid(real, effective, saved) = Credentials::USER.set(real, effective, saved)
    def setresgid(real, effective, saved) = Credentials::GROUP.set(real, effective, saved)
  end

  module_function

  def uid = Credentials::USER.real
  def euid = Credentials::USER.effective
  def gid = Credentials::GROUP.real
  def egid = Credentials::GROUP.effective
  def groups = Primitive.sys_getgroups
  def maxgroups = Process.__group_limit

  def uid=(id)
    Credentials::USER.set(id, -1, -1)
  end

  def euid=(id)
    Credentials::USER.set(-1, id, -1)
  end

  def gid=(id)
    Credentials::GROUP.set(id, -1, -1)
  end

  def egid=(id)
    Credentials::GROUP.set(-1, id, -1)
  end

  def groups=(groups)
    raise Errors.wrong_type(groups, "Array") unless Primitive.array?(groups)
    raise ArgumentError, "too many groups, #{Process.__group_limit} max" if groups.size > Process.__group_limit

    Posix.check(Primitive.sys_setgroups(groups.map { |group| Credentials::GROUP.id(group) }))
  end

  def initgroups(user, group)
    Posix.check(Primitive.sys_initgroups(Posix.c_string(user), Credentials::GROUP.id(group)))
    Primitive.sys_getgroups
  end

  def maxgroups=(count)
    count = Convert.to_c_int(count)
    raise ArgumentError, "maxgroups #{count} should be positive" if count <= 0

    Primitive.ivar_set(Process, :@__group_limit, Bounds.min(count, Posix::NGROUPS_MAX))
  end

  def self.__group_limit = @__group_limit || Posix::NGROUPS_MAX
end
